"""Everything that touches Numba's or LLVM's insides. It knows no game."""
