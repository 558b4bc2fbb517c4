"""The directives and roles: what each means, and what those that need Python come to."""
