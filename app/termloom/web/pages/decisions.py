"""Filter the decisions, and reopen their terms."""

from fastapi import APIRouter

router = APIRouter(prefix="/projects/{slug}")
