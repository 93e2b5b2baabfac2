"""The library: photos and videos sent from a phone, their jobs, and their reports and reviews."""
