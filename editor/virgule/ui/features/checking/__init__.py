"""What was really said: the changes in the line, and what has been listened to."""
