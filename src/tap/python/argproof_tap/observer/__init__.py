"""In the sandbox, reports what each call does: the arguments that it reads, its programs and its files."""
