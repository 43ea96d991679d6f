"""An operation's places, its evaluation, and those that a workspace keeps."""
