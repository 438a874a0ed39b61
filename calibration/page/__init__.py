"""The browser page: the same calibration functions as the commands, with a live picture to click on."""
