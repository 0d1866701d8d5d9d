"""The exported network and the experts that read its heads."""

import os

# ONNX Runtime reports usage to its makers unless this is set before it is first imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
