from hcom_cli.main import main

main()
