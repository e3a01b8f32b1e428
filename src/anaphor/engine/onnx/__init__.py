"""The back end for a CPU: ONNX Runtime."""
