"""A sheet of terms to tick off."""

from fastapi import APIRouter

router = APIRouter(prefix="/projects/{slug}")
