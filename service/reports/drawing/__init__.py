"""Pictures of what was measured. Nothing here measures."""
