"""Handing an Action to the DayzAnimationTools add-on, which writes it as a `.txa`."""
