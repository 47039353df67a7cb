"""Frozen records that JSON can hold. A value that is undefined is None."""
