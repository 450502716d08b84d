"""The file of a fight or a campaign: its format, its saves, its salvage and its backups."""
