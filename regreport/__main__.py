from regreport.cli import main

main(prog_name="regreport")
