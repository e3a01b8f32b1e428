"""Pairs with hints, read off their own translations."""
