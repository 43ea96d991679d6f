"""AppTest runs scripts, and the real entry point is a callable."""

from analytics.ui import frame

if __name__ == "__main__":
    frame.run()
