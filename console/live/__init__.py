"""Running a session against a robot. No other part of `console` can reach one."""
