//go:build !linux

package main

func releaseProgram() error { return nil }
