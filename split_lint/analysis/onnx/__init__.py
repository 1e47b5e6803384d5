"""ONNX nodes, from models and from source that builds graphs."""
