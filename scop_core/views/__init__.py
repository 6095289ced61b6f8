"""What the person is shown, as data and as lines, on the command line and on every channel."""
