package duck

import "context"

// Version starts DuckDB, and asks it which it is.
func Version(ctx context.Context) (version string, err error) {
	db, err := database()
	if err == nil {
		err = db.QueryRowContext(ctx, "SELECT version()").Scan(&version)
	}
	return version, err
}
