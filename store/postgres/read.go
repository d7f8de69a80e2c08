package postgres

import (
	"bytes"
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/seqline/seqline/store"
	"github.com/seqline/seqline/store/internal/segment"
)

// piece is a segment, or if it is not packed, plain lines.
type piece struct {
	segment.Segment
	packed bool
}

const pieceColumns = `first, last, size, packed, data`

func pieceFields(p *piece) args { return args{&p.First, &p.Last, &p.Size, &p.packed, &p.Data} }

// span returns the lines of a piece that is not packed.
func (p piece) span() (store.Span, error) {
	span := store.Span{First: p.First, Count: int(p.Last - p.First + 1), Lines: p.Data}
	if segment.Validate(span) != nil {
		return store.Span{}, fmt.Errorf("%w: the row of events %d to %d does not hold that many", segment.ErrDamaged, p.First, p.Last)
	}
	return span, nil
}

func (p piece) addTo(w *segment.Window) error {
	if p.packed {
		return w.AddSegment(p.Segment)
	}
	span, err := p.span()
	if err != nil {
		return err
	}
	return w.AddSpans(span)
}

// Read implements [store.Log].
func (s *Store) Read(ctx context.Context, id string, first, last int64, maxBytes int) (store.Span, error) {
	return s.read(ctx, id, segment.NewWindow(first, last, maxBytes, false))
}

// ReadBack implements [store.Log].
func (s *Store) ReadBack(ctx context.Context, id string, first, last int64, maxBytes int) (store.Span, error) {
	return s.read(ctx, id, segment.NewWindow(first, last, maxBytes, true))
}

func (s *Store) read(ctx context.Context, id string, w *segment.Window) (store.Span, error) {
	pieces, err := all(ctx, s, repeatable, `SELECT `+pieceColumns+` FROM seqline_read($1, $2, $3, $4, $5)`,
		args{id, w.First, w.Last, w.Room, w.Back}, pieceFields)
	if err != nil || len(pieces) == 0 {
		return w.Span(), err
	}
	recent := pieces[0]
	if w.Last = min(w.Last, recent.Last); !w.Back {
		pieces = append(pieces[1:], recent)
	}
	for _, p := range pieces {
		if err = p.addTo(w); err != nil {
			break
		}
	}
	if err == nil && !w.Done() {
		err = segment.Gap(w.First, w.Last)
	}
	if err != nil {
		return store.Span{}, fmt.Errorf("read session %s: %w", id, err)
	}
	return w.Span(), nil
}

// selectTails adds the journal's last rows for a reader that is only a little behind. They always
// join up with the recent lines, because the packer takes rows from the other end.
const selectTails = `SELECT p.place, h.head, h.snapshot_seq,
		CASE WHEN h.spilled - p.after BETWEEN 1 AND 128 THEN coalesce((
			SELECT string_agg(lines, '' ORDER BY last) FILTER (WHERE length(lines) <= 8192) FROM seqline_journal
			WHERE session = h.session AND last > p.after HAVING max(length(lines)) <= 8192), '') || h.recent
		WHEN h.head > p.after THEN h.recent END,
		CASE WHEN h.snapshot_seq > p.snapshot_seq THEN (SELECT snapshot FROM seqline_sessions WHERE key = h.session) END
	FROM unnest($1::bigint[], $2::bigint[], $3::text[]) WITH ORDINALITY p (after, snapshot_seq, id, place),
		LATERAL (SELECT * FROM seqline_heads WHERE id = p.id LIMIT 1) h`

// Tails implements [store.Log], in one query.
func (s *Store) Tails(ctx context.Context, positions []store.Position) ([]store.Tail, error) {
	n := len(positions)
	ids, afters, snapshotSeqs, tails := make([]string, n), make([]int64, n), make([]int64, n), make([]store.Tail, n)
	for i, p := range positions {
		ids[i], afters[i], snapshotSeqs[i], tails[i].Missing = p.Session, p.After, p.SnapshotSeq, true
	}
	var (
		tail  store.Tail
		place int64
		// lines is only valid until the next row.
		lines pgtype.DriverBytes
	)
	err := s.do(ctx, s.pool, repeatable, func(ctx context.Context, conn *pgx.Conn) error {
		return queryHot(ctx, conn, selectTails, args{afters, snapshotSeqs, ids}, args{&place, &tail.Head, &tail.SnapshotSeq, &lines, &tail.Snapshot}, func() error {
			tail.Span = unseen(lines, afters[place-1], tail.Head)
			tails[place-1] = tail
			return nil
		})
	})
	if err != nil {
		return nil, err
	}
	return tails, nil
}

// unseen copies, from lines that end at head, those that follow after. So the span joins up with the caller's last.
func unseen(lines []byte, after, head int64) store.Span {
	first, start := head+1, len(lines)
	for ; start > 0 && first > after+1; first-- {
		start = bytes.LastIndexByte(lines[:start-1], '\n') + 1
	}
	return store.Span{First: first, Count: int(head + 1 - first), Lines: bytes.Clone(lines[start:])}
}
