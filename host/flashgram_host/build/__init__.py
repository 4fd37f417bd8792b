"""Build and upload firmware with PlatformIO."""
