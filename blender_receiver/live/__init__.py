"""The live receiver: its session, sidebar panel and buttons."""
