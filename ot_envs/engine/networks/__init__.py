"""Running a policy's network in compiled code, a row at a time, beside the rules."""
