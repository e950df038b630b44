"""The tabs of Verdict."""
