from p4enc.cli import run

run()
