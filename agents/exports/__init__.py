"""A policy in a form that other programs run."""

import os

# ONNX Runtime reports on its use unless this is set when it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
