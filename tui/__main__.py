from affray.tui.cli import main

raise SystemExit(main())
