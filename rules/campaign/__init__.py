"""What happens to a party between fights."""
