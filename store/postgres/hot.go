package postgres

import (
	"context"
	"slices"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
)

var (
	encodedArgs = sync.Pool{New: func() any { return new([][]byte) }}
	allBinary   = []int16{pgtype.BinaryFormatCode}
)

// queryHot is for the statements that every token passes through, none of whose arguments is NULL. Query would
// grow new buffers for their arrays at each call, which was most of a busy node's garbage. The message is
// copied again whenever it outgrows its buffer, so the longest argument should be the last.
func queryHot(ctx context.Context, conn *pgx.Conn, query string, args args, dest args, visit func() error) error {
	statement, err := conn.Prepare(ctx, query, query)
	if err != nil {
		return err
	}
	buffers := encodedArgs.Get().(*[][]byte)
	defer encodedArgs.Put(buffers)
	*buffers = slices.Grow((*buffers)[:0], len(args))[:len(args)]
	for i, arg := range args {
		if (*buffers)[i], err = conn.TypeMap().Encode(statement.ParamOIDs[i], pgtype.BinaryFormatCode, arg, (*buffers)[i][:0]); err != nil {
			return err
		}
	}
	rows := pgx.RowsFromResultReader(conn.TypeMap(), conn.PgConn().ExecPrepared(ctx, statement.Name, *buffers, allBinary, allBinary))
	_, err = pgx.ForEachRow(rows, dest, visit)
	return err
}
