"""One open session on a device: the inspector, the recorder and stepping."""
