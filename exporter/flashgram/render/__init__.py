"""From an image to a PlatformIO project or an Arduino library."""
