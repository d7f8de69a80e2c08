package postgres

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/seqline/seqline/store"
	"github.com/seqline/seqline/store/internal/search"
	"github.com/seqline/seqline/store/internal/segment"
)

// extra is what an append has besides events, as seqline_commit reads it. A token has none.
type extra struct {
	Place      int            `json:"place"`
	Summary    *store.Summary `json:"summary,omitempty"`
	TitleTerms string         `json:"titleTerms"`
	Documents  []string       `json:"documents,omitempty"`
	Receipts   [][2][]byte    `json:"receipts,omitempty"`
	Taken      []int64        `json:"taken,omitempty"`
	Posts      []store.Mail   `json:"posts,omitempty"`
}

func newExtra(place int, a *store.Append) extra {
	x := extra{Place: place, Summary: a.Summary, Documents: search.Documents(a.Texts...), Taken: a.Taken, Posts: a.Posts}
	if a.Summary != nil {
		x.TitleTerms = search.Title(a.Summary.Title)
	}
	for _, r := range a.Receipts {
		x.Receipts = append(x.Receipts, [2][]byte{digest(r.Key), r.Value})
	}
	return x
}

// digest stands for a key of any length in an index, and keeps a ticket out of the database.
func digest(key string) []byte {
	sum := sha256.Sum256([]byte(key))
	return sum[:]
}

// commitArgs lays appends out as the arguments of seqline_commit, with the lines last.
func commitArgs(node, batch int64, appends []store.Append) (args, error) {
	n := len(appends)
	ids, epochs, firsts, counts := make([]string, n), make([]int64, n), make([]int64, n), make([]int32, n)
	lines, snapshotSeqs, settles := make(pgtype.FlatArray[[]byte], n), make(pgtype.FlatArray[pgtype.Int8], n), make(pgtype.FlatArray[bool], n)
	extras := []extra{}
	for i := range appends {
		a := &appends[i]
		if err := segment.Validate(a.Span); err != nil {
			return nil, fmt.Errorf("session %s: %w", a.Session, err)
		}
		ids[i], epochs[i], firsts[i], counts[i], lines[i] = a.Session, a.Epoch, a.First, int32(a.Count), a.Lines
		if a.Lines == nil {
			lines[i] = []byte{} // not NULL
		}
		if a.Summary != nil {
			snapshotSeqs[i] = pgtype.Int8{Int64: a.Summary.SnapshotSeq, Valid: true}
			// A session that comes to rest leaves nothing in its head, where the packer does not reach.
			settles[i] = !a.Summary.Runnable
		}
		if a.Summary != nil || len(a.Texts)+len(a.Receipts)+len(a.Taken)+len(a.Posts) > 0 {
			extras = append(extras, newExtra(i+1, a))
		}
	}
	encoded, err := json.Marshal(extras)
	return args{node, batch, ids, epochs, firsts, counts, snapshotSeqs, settles, encoded, lines}, err
}

// Commit implements [store.Log]. It waits up to 15 seconds for a database that has gone away.
// The database remembers the outcome of each node's last batch, so asking again is safe.
func (s *Store) Commit(ctx context.Context, appends []store.Append) (rejected []error, err error) {
	values, err := commitArgs(s.node, s.batch.Add(1), appends)
	if err != nil {
		return nil, err
	}
	var places []int
	err = s.do(ctx, s.urgent, repeatable, func(ctx context.Context, conn *pgx.Conn) error {
		return queryHot(ctx, conn, `SELECT seqline_commit($1, $2, $3, $4, $5, $6, $10, $7, $8, $9)`, values, args{&places}, func() error { return nil })
	})
	if err != nil {
		return nil, fmt.Errorf("save events: %w", err)
	}
	if len(places) > 0 {
		rejected = make([]error, len(appends))
	}
	for _, place := range places {
		if place > 0 {
			rejected[place-1] = store.ErrFenced
		} else {
			rejected[-place-1] = store.ErrNotFound
		}
	}
	s.announce(appends, rejected)
	return rejected, nil
}

func (s *Store) announce(appends []store.Append, rejected []error) {
	notice := store.Notice{Appended: make([]string, 0, len(appends))}
	var listed []string
	for i := range appends {
		if rejected != nil && rejected[i] != nil {
			continue
		}
		a := &appends[i]
		notice.Appended = append(notice.Appended, a.Session)
		for _, mail := range a.Posts {
			notice.Posted = append(notice.Posted, mail.Session)
		}
		if a.Listed {
			listed = append(listed, a.Session)
		}
	}
	s.outbox.add(notice, listed...)
}
