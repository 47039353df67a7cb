from regreport.cli import script

script()
