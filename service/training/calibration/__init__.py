"""`make calibrate`: fits the numbers that steer a verdict, on labelled cases."""
