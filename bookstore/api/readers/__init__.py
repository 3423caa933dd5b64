"""What readers say and buy. Most views serve both /me/ and /readers/{external_id}/."""
