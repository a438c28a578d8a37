#include "go_asm.h"
#include "textflag.h"

// SPREAD fills a vector with one byte.
#define SPREAD(value, x, y) \
	MOVL         $value, AX \
	VMOVD        AX, x      \
	VPBROADCASTB x, y

// PACK joins the top bits of two vectors in a register.
#define PACK(first, second, register) \
	VPMOVMSKB first, register \
	VPMOVMSKB second, DX      \
	SHLQ      $32, DX         \
	ORQ       DX, register

// letters has n, r and t, each in the place of its low four bits. A byte is one
// of them if it equals what it looks up. Every other entry equals no byte that
// could look it up.
DATA letters<>+0(SB)/8, $0x0000007400720001
DATA letters<>+8(SB)/8, $0x006E000000000000
GLOBL letters<>(SB), RODATA|NOPTR, $16

// func markBlocks(text *byte, n int, quotes, special *uint64, m *marking)
TEXT ·markBlocks(SB), NOSPLIT, $0-40
	MOVQ text+0(FP), SI
	MOVQ quotes+16(FP), R8
	MOVQ special+24(FP), R9
	MOVQ m+32(FP), AX
	MOVQ marking_carry(AX), R11
	MOVQ marking_unusual(AX), R12
	MOVQ $0xAAAAAAAAAAAAAAAA, R13 // the odd bits
	SPREAD(0x22, X8, Y8)          // quote
	SPREAD(0x5C, X9, Y9)          // backslash
	SPREAD(0x20, X13, Y13)        // space
	VBROADCASTI128 letters<>(SB), Y10
	VMOVDQA Y13, Y7               // the least byte so far, or a space
	XORQ    DI, DI

block:
	VMOVDQU (SI), Y0
	VMOVDQU 32(SI), Y1
	VPMINUB Y0, Y1, Y6
	VPMINUB Y6, Y7, Y7

	VPCMPEQB Y9, Y0, Y2
	VPCMPEQB Y9, Y1, Y3
	PACK(Y2, Y3, BX)              // backslashes
	PACK(Y0, Y1, AX)              // bytes outside ASCII
	ORQ      BX, AX
	MOVQ     AX, (R9)(DI*8)

	// The arithmetic of escapes in classify_arm64.go: CX gets the escaped bytes.
	MOVQ R11, DX
	NOTQ DX
	ANDQ BX, DX                   // candidates
	LEAQ (DX)(DX*1), CX
	ORQ  R13, CX
	SUBQ DX, CX
	XORQ R13, CX                  // parity
	MOVQ BX, DX
	ORQ  R11, DX
	MOVQ CX, R11
	ANDQ BX, R11
	SHRQ $63, R11                 // the next carry
	XORQ DX, CX

	VPCMPEQB Y8, Y0, Y4
	VPCMPEQB Y8, Y1, Y5
	PACK(Y4, Y5, AX)              // quotes
	ORQ      AX, BX
	MOVQ     CX, DX
	NOTQ     DX
	ANDQ     DX, AX
	MOVQ     AX, (R8)(DI*8)

	VPSHUFB  Y0, Y10, Y2
	VPSHUFB  Y1, Y10, Y3
	VPCMPEQB Y0, Y2, Y2
	VPCMPEQB Y1, Y3, Y3
	PACK(Y2, Y3, AX)              // letters
	ORQ      BX, AX
	NOTQ     AX
	ANDQ     CX, AX
	ORQ      AX, R12

	ADDQ $64, SI
	INCQ DI
	CMPQ DI, n+8(FP)
	JLT  block

	VPCMPEQB  Y13, Y7, Y7
	VPMOVMSKB Y7, DX
	NOTL      DX
	MOVQ      m+32(FP), AX
	MOVQ      R11, marking_carry(AX)
	MOVQ      R12, marking_unusual(AX)
	ORQ       DX, marking_control(AX)
	VZEROUPPER
	RET
