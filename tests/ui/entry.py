"""What AppTest runs: it cannot start an `st.App` itself."""

import app

app.main()
