"""`preflight`, and the panel and operators of the animator's tools."""
