"""Crawlers that collect follower networks from open services."""
