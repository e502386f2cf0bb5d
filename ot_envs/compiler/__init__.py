"""Everything that touches Numba's or LLVM's insides. It imports no other part of the package."""
