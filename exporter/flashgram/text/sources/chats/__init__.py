"""Chats of any app: what people wrote, without times, notices and names."""
