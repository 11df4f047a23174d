"""From arrays to a matching. It sees no names."""
