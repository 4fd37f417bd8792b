"""The C and C++ sources that exports are made from, as package data."""
