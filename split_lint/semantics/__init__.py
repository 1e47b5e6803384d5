"""What each library's split functions do. Knows no syntax."""
