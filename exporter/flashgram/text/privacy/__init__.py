"""What never enters a model: comments, secrets and banned words."""
