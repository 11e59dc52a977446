"""What people type about a study's participants and visits, for sharing and for comparing."""
