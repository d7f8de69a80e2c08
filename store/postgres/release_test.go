package postgres

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/seqline/seqline/internal/pgtest"
	"github.com/seqline/seqline/store"
)

func TestReleasesThatShareAStatementKeepTheirOwnEpochs(t *testing.T) {
	ctx, url := t.Context(), pgtest.URL(t)
	s, other := opened(t, url), opened(t, url)
	notices := make(chan store.Notice, 1000)
	go other.Watch(ctx, func(n store.Notice) { notices <- n })
	<-notices // it has connected

	var claims []store.Append
	var freed []string
	for i := range 60 {
		claim := begin(t, s, fmt.Sprintf("s%02d", i))
		if claims = append(claims, claim); i%3 == 0 {
			freed = append(freed, claim.Session)
			continue
		}
		// The first claim is now stale. Half of these sessions give up the new one as well.
		again, err := s.Claim(ctx, claim.Session)
		ok(t, err)
		if i%3 == 1 {
			claims, freed = append(claims, store.Append{Session: claim.Session, Epoch: again.Epoch}), append(freed, claim.Session)
		}
	}
	var group sync.WaitGroup
	for _, claim := range claims {
		group.Go(func() {
			if err := s.Release(ctx, claim.Session, claim.Epoch); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()

	for _, claim := range claims {
		_, err := other.Claim(ctx, claim.Session)
		if free := slices.Contains(freed, claim.Session); free && err != nil || !free && !errors.Is(err, store.ErrClaimed) {
			t.Fatalf("%s: released %v, and another node's claim gave %v", claim.Session, free, err)
		}
	}
	var posted []string
	for len(posted) < len(freed) {
		posted = append(posted, (<-notices).Posted...)
	}
	if slices.Sort(posted); !slices.Equal(posted, freed) {
		t.Errorf("the other node heard of %v, not %v", posted, freed)
	}
}
