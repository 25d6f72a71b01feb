"""The mathematics behind the standings. It needs numpy, and no Django."""
