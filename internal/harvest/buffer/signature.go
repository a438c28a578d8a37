package buffer

import (
	"cc-canary/internal/harvest/git"
)

// Anonymous reports whether commits go under a stand-in name, for want of any other.
func (b *Buffer) Anonymous() bool { return b.signature().Author.Email == standInEmail }

const standInEmail = "session-harvest@localhost"

func (b *Buffer) signature() git.Signature {
	or := func(a, b git.Identity) git.Identity {
		if a.Name == "" {
			a.Name = b.Name
		}
		if a.Email == "" {
			a.Email = b.Email
		}
		return a
	}
	bot := git.Identity{Name: b.repo.Config["vibecorp.knowledge-bot.name"], Email: b.repo.Config["vibecorp.knowledge-bot.email"]}
	author := or(or(bot, b.User), git.Identity{Name: "session-harvest", Email: standInEmail})
	return git.Signature{Author: author, Committer: or(b.User, author), Sign: b.repo.Config.Bool("commit.gpgsign")}
}
